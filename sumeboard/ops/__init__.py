"""Running Sumeboard: the launcher, the health check and the doctor."""
