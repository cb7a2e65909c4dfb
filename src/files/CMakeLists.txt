roughcut_layer(files USES taxonomy)
