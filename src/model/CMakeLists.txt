roughcut_layer(model USES rules)
