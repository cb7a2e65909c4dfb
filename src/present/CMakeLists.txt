roughcut_layer(present USES files rough model privacy LINKS nlohmann_json::nlohmann_json)
