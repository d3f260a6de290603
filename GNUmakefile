.PHONY: build
build:
	go build -ldflags='-s -w' -o bin/terraform-provider-guard .
