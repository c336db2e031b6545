"""Running the site for others: headers, health, logs, capacity, HTTPS and backups."""
