groups:
  - name: pinwatch-server
    rules:
      # Interception never stops altogether, so each cause is compared with its own day before.
      - alert: PinwatchPinFailureSurge
        expr: >-
          sum by (cause) (increase(pinwatch_server_pin_failures_total[10m]))
          > 20 + 5 * (
            sum by (cause) (600 * rate(pinwatch_server_pin_failures_total[1d] offset 1h))
            or 0 * sum by (cause) (pinwatch_server_pin_failures_total))
        for: 2m
        labels: {severity: page}
        annotations: {summary: "Apps report a surge of pin failures, with the cause {{ $labels.cause }}"}
      - alert: PinwatchStoreDown
        expr: pinwatch_server_store_up == 0
        for: 1m
        labels: {severity: page}
      - alert: PinwatchPolicyNotLoaded
        expr: pinwatch_server_policy_loaded == 0
        for: 5m
        labels: {severity: ticket}
      - alert: PinwatchAppleKeyRefused
        expr: increase(pinwatch_server_receipt_refreshes_total{outcome="credentials-refused"}[2h]) > 0
        labels: {severity: ticket}
