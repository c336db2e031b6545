"""Who is whose patient. Every page of a patient's record gets the patient from `access.get_patient`."""
