# Traefik 3 in front of pinwatch-server and your API. Copy it to /etc/traefik/traefik.yml.
# docs/server-proxies.md explains it. Start the server with:
#   --behind traefik --account-header X-Account --address-header X-Real-IP

global:
  checkNewVersion: false
  sendAnonymousUsage: false

entryPoints:
  # Traefik replaces a client's own X-Real-IP and X-Forwarded-* here, as long as no forwardedHeaders are trusted.
  public:
    address: ":443"
    http:
      tls: {}
  # forwardAuth makes a 500 of a server that is down, and knows only one address. So it asks by way of this entry
  # point, which makes that a 503, and can share the questions among instances. Keep it on loopback.
  questions:
    address: "127.0.0.1:8082"
    forwardedHeaders:
      trustedIPs: ["127.0.0.1/32"]

# Traefik reads what is above at its start, and what is below through this provider.
providers:
  file:
    filename: /etc/traefik/traefik.yml

tls:
  certificates:
    - certFile: /etc/ssl/api/chain.pem
      keyFile: /etc/ssl/api/key.pem

http:
  routers:
    # These need no account, so that a pin update gets out even while sign-in is down.
    pins:
      entryPoints: [public]
      rule: 'PathRegexp(`^/(v1/pins/[\w.-]+|v1/reports|\.well-known/jwks\.json)$`)'
      middlewares: [drop-identity, drop-key-id, unavailable]
      service: pinwatch-public
    enrolment:
      entryPoints: [public]
      rule: 'PathRegexp(`^/v1/(challenges|keys|keys/[\w-]+)$`)'
      middlewares: [drop-identity, drop-key-id, account, unavailable]
      service: pinwatch-public
    # Here and in the next, X-Attest-Key-Id is the client's claim, which its assertion has yet to prove.
    tokens:
      entryPoints: [public]
      rule: 'Path(`/v1/tokens`)'
      middlewares: [drop-identity, account, unavailable]
      service: pinwatch-public
    # NOT GUARDED HERE. An assertion covers the body, so the API has to ask /v1/verify about each of these requests.
    # A PathPrefix would also take /payments/..;/orders, which some APIs read as /orders.
    asserted:
      entryPoints: [public]
      rule: 'PathRegexp(`^/payments(/[\w-]+)*/?$`)'
      middlewares: [drop-identity, account]
      service: api
    guarded:
      entryPoints: [public]
      rule: 'PathPrefix(`/`)'
      priority: 1
      middlewares: [drop-identity, drop-key-id, account, attest]
      service: api

    ask-sign-in:
      entryPoints: [questions]
      rule: 'Path(`/account`)'
      middlewares: [unavailable]
      service: sign-in
    ask-pinwatch:
      entryPoints: [questions]
      rule: 'Path(`/v1/auth`)'
      middlewares: [unavailable]
      service: pinwatch-internal

  middlewares:
    # An empty value removes a header. CGI and WSGI read an underscore as a hyphen, so those spellings go too.
    drop-identity:
      headers:
        customRequestHeaders: {
          X-Account: "", X_Account: "",
          X_Real-IP: "", X-Real_IP: "", X_Real_IP: "",
          X-Attest-Status: "", X_Attest-Status: "", X-Attest_Status: "", X_Attest_Status: "",
          X-Attest-Account: "", X_Attest-Account: "", X-Attest_Account: "", X_Attest_Account: "",
          X-Attest-Risk: "", X_Attest-Risk: "", X-Attest_Risk: "", X_Attest_Risk: "",
          X_Attest-Key-Id: "", X-Attest_Key-Id: "", X_Attest_Key-Id: "",
          X-Attest-Key_Id: "", X_Attest-Key_Id: "", X-Attest_Key_Id: "", X_Attest_Key_Id: ""
          }
    drop-key-id:
      headers:
        customRequestHeaders: {X-Attest-Key-Id: ""}
    # Yours to answer: 200 with X-Account for a session, 200 without it for a visitor, or 401.
    account:
      forwardAuth:
        address: http://127.0.0.1:8082/account
        trustForwardHeader: false
        authRequestHeaders: [Authorization, Cookie]
        authResponseHeaders: [X-Account]
        maxResponseBodySize: 65536
    # A refusal goes back whole, with its WWW-Authenticate.
    attest:
      forwardAuth:
        address: http://127.0.0.1:8082/v1/auth
        trustForwardHeader: false
        authRequestHeaders:
          [Authorization, DPoP, X-App-Token, X-App-Id, X-App-Version, X-Attest-Unsupported, X-Account, X-Real-IP]
        authResponseHeaders: [X-Attest-Status, X-Attest-Key-Id, X-Attest-Account, X-Attest-Risk]
        maxResponseBodySize: 65536
    unavailable:
      errors:
        status: ["500", "502", "504"]
        statusRewrites: {"500-504": 503}
        service: noop@internal

  serversTransports:
    pinwatch:
      maxIdleConnsPerHost: 64
      forwardingTimeouts: {dialTimeout: 2s, responseHeaderTimeout: 10s, idleConnTimeout: 60s}

  services:
    # For more instances, add a url for each to both of these, with a healthCheck of /healthz.
    pinwatch-public:
      loadBalancer:
        serversTransport: pinwatch
        servers: [{url: "http://127.0.0.1:8080"}]
    pinwatch-internal:
      loadBalancer:
        serversTransport: pinwatch
        servers: [{url: "http://127.0.0.1:8081"}]
    # Your API, and whatever knows your users' sessions. They can be one program.
    api:
      loadBalancer:
        servers: [{url: "http://127.0.0.1:3000"}]
    sign-in:
      loadBalancer:
        servers: [{url: "http://127.0.0.1:3001"}]
