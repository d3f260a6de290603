resource "aws_s3_bucket" "this" {
  bucket = "files"
}
