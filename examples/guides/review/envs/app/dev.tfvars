db_size = "db.t4g.micro"
db_name = "shop"
