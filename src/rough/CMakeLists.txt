roughcut_layer(rough USES rules)
