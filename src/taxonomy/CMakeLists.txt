roughcut_layer(taxonomy USES table)
