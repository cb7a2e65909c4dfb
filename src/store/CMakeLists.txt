roughcut_layer(store USES model privacy LINKS nlohmann_json::nlohmann_json)
