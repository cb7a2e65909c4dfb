"""Write clinic.csv: 1,000 synthetic patients, drawn at random. None is a real person."""

import csv
import random
from pathlib import Path

# For each illness: its share of the patients, and then their departments, drugs and lab tests.
# A choice that is listed twice is twice as likely.
ILLNESSES = {
    "hiv": (
        6,
        ["infectious diseases", "infectious diseases", "general practice", "skin"],
        ["dolutegravir", "dolutegravir", "tenofovir", "tenofovir", "cotrimoxazole"],
        ["CD4 count", "CD4 count", "viral load", "blood count"],
    ),
    "hepatitis": (
        9,
        ["liver", "liver", "infectious diseases", "general practice"],
        ["tenofovir", "entecavir", "entecavir"],
        ["viral load", "liver panel", "liver panel", "blood count"],
    ),
    "shingles or flu": (
        20,
        ["general practice", "general practice", "skin", "infectious diseases"],
        ["aciclovir", "oseltamivir"],
        ["blood count", "blood count", "swab", "viral load"],
    ),
    "bacterial": (
        25,
        ["general practice", "general practice", "skin", "infectious diseases"],
        ["amoxicillin", "amoxicillin", "doxycycline", "cotrimoxazole"],
        ["blood count", "swab", "swab"],
    ),
    "heart": (
        25,
        ["heart", "heart", "general practice"],
        ["atorvastatin", "ramipril"],
        ["lipid panel", "lipid panel", "liver panel", "blood count"],
    ),
    "diabetes": (
        15,
        ["hormones", "hormones", "general practice"],
        ["metformin", "insulin"],
        ["HbA1c", "HbA1c", "lipid panel"],
    ),
}


def main() -> None:
    draw = random.Random(1)
    shares = [share for share, *_ in ILLNESSES.values()]
    with Path(__file__).with_name("clinic.csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["age", "sex", "department", "drug", "test", "hiv"])
        for illness in draw.choices(list(ILLNESSES), shares, k=1000):
            _, departments, drugs, tests = ILLNESSES[illness]
            writer.writerow(
                [
                    round(draw.triangular(18, 89, 65 if illness in ("heart", "diabetes") else 40)),
                    draw.choice(["female", "male"]),
                    *(draw.choice(choices) for choices in (departments, drugs, tests)),
                    "yes" if illness == "hiv" else "no",
                ]
            )


if __name__ == "__main__":
    main()
