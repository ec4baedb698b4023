"""Invented facts. Each has one word that no other has."""

TWELVE = {
    "Biscotti": "My dog is called Biscotti.",
    "penicillin": "I am allergic to penicillin.",
    "Leipzig": "I live in Leipzig.",
    "LH4417": "My flight is LH4417 on 3 March.",
    "oolong": "I prefer oolong to coffee.",
    "Postgres": "We decided to use Postgres for the shop.",
    "8443": "The staging server listens on port 8443.",
    "Marisol": "My sister Marisol turns forty in May.",
    "Okafor": "Our dentist is Dr. Okafor.",
    "cello": "I play the cello on Thursdays.",
    "2,100": "The budget for the trip is 2,100 euros.",
    "Skoda": "I drive a green Skoda.",
}


def numbered(number):
    return f"The parcel for customer {number} has tracking code ZX{number:05}Q."


def code(number):
    return f"ZX{number:05}Q"
