output "port" {
  value = 5432
}
