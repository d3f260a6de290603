GOOS=linux GOARCH=amd64 make package
GOOS=darwin GOARCH=arm64 make package

for registry in registry.terraform.io registry.opentofu.org; do
  mkdir -p "/opt/providers/$registry/terraformproviderguard/guard"
  cp dist/*.zip "/opt/providers/$registry/terraformproviderguard/guard"
done
