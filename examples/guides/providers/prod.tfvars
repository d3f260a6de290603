retention = 45
