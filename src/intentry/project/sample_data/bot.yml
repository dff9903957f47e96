# A small, model-written Rasa bot for the company in calls.csv. It knows only some of what people call about.
version: "3.1"
nlu:
- intent: pay_bill
  examples: |
    - pay my bill
    - I want to make a payment
    - can I pay by card
    - settle my balance
    - take a payment please
    - pay what I owe
- intent: meter_reading
  examples: |
    - submit a meter reading
    - here is my meter reading
    - I want to give a reading
    - where do I send my readings
    - update my gas reading
- intent: power_cut
  examples: |
    - my power is out
    - report a power cut
    - no electricity at home
    - when will the power be back
    - the lights went off in our street
- intent: close_account
  examples: |
    - close my account
    - I want to leave
    - cancel my contract
    - stop my supply
    - end my service
- intent: move_house
  examples: |
    - I am moving house
    - change my address
    - transfer my account to a new home
    - we move next month
    - set up supply at my new place
