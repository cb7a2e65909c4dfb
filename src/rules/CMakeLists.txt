roughcut_layer(rules USES search)
