db_size = "db.m6g.large"
db_name = "shop"
