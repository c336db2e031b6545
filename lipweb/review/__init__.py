"""Looking back at a patient's work: charts, sessions, replays, rulings, notes and the CSV of trials."""
