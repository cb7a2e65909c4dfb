roughcut_layer(distributed USES model privacy)
