from django.http import HttpResponse
from django.shortcuts import render

from analysis.phonetics.vowels import vowel_set
from lipweb.accounts.access import UserRequest
from lipweb.caseload.access import get_patient
from lipweb.practice import wording


def watch(request: UserRequest, patient_id: int) -> HttpResponse:
    patient = get_patient(request, patient_id)
    examples = {vowel.ipa: vowel.example for vowel in vowel_set(patient.language).vowels}
    data = {"socket": f"/ws/patients/{patient.pk}/live/", "examples": examples, "cues": wording.cues()}
    return render(request, "watching/watch.html", {"patient": patient, "data": data})
