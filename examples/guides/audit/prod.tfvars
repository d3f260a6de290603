batch_size = 500
