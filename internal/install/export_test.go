package install

var CopyLinking = copyLinking
