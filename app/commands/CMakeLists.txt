mpilens_library(commands mpilens_ui nlohmann_json::nlohmann_json PRECOMPILED qtcore)
