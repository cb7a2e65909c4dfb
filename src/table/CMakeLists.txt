roughcut_layer(table USES job)
