# For Home Assistant's configuration.yaml. The resource is the link to watch, with state.json after it.
sensor:
  - platform: rest
    name: Azul turn
    resource: http://TABLE:8420/SECRET/state.json
    scan_interval: 2
    value_template: "{{ value_json.players[value_json.turn - 1] if value_json.turn else 'nobody' }}"
    json_attributes: [game, players, scores, round, flag, provisional]
