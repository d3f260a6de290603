terraform providers lock -fs-mirror=/opt/providers -platform=linux_amd64 -platform=darwin_arm64 terraformproviderguard/guard
