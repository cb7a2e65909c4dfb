roughcut_layer(privacy USES rules)
