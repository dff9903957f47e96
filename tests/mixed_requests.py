"""Model-written requests with the same three intents in three languages."""

REQUESTS = {
    "en": {
        "pay": ["I wanna pay my electricity bill", "how can I pay the invoice", "can I pay this bill by card"],
        "cancel": ["please cancel my last order", "I need to cancel the orders", "how do I cancel an order"],
        "parcel": ["where is my parcel right now", "my parcel has not arrived yet", "when will the parcel come"],
    },
    "de": {
        "pay": ["ich möchte meine Rechnung bis morgen bezahlen", "wie kann ich die Rechnungen online bezahlen"],
        "cancel": ["bitte stornieren Sie meine letzte Bestellung", "ich will die Bestellung doch nicht mehr haben"],
        "parcel": ["er sagt mein Paket kommt um acht", "mein Paket ist immer noch nicht angekommen"],
    },
    "es": {
        "pay": ["quiero pagar la factura de la luz", "cómo puedo pagar mis facturas con tarjeta"],
        "cancel": ["por favor cancelen mi último pedido", "necesito cancelar el pedido que hice ayer"],
        "parcel": ["dónde está mi paquete ahora mismo", "mi paquete todavía no ha llegado"],
    },
}


def texts(*languages):
    return [text for language in languages for group in REQUESTS[language].values() for text in group]
