a:
  sise: 1
b:
  size: 1
