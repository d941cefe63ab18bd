# Envoy in front of pinwatch-server and your API. This file has never been run; docs/server-proxies.md explains it.
# Start the server with:
#   --behind envoy --account-header X-Account --address-header X-Real-IP

static_resources:
  listeners:
    - name: public
      address:
        socket_address: {address: 0.0.0.0, port_value: 443}
      filter_chains:
        - transport_socket:
            name: envoy.transport_sockets.tls
            typed_config:
              "@type": type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
              common_tls_context:
                alpn_protocols: [h2, http/1.1]
                tls_certificates:
                  - certificate_chain: {filename: /etc/ssl/api/chain.pem}
                    private_key: {filename: /etc/ssl/api/key.pem}
          filters:
            - name: envoy.filters.network.http_connection_manager
              typed_config:
                "@type": type.googleapis.com/envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager
                stat_prefix: public
                # With this, Envoy replaces a client's own X-Forwarded-Proto.
                use_remote_address: true
                # CGI and WSGI read an underscore as a hyphen.
                common_http_protocol_options: {headers_with_underscores_action: DROP_HEADER}
                # These run before any filter. A route's own removals run last, and would take the true values away.
                early_header_mutation_extensions:
                  - name: envoy.http.early_header_mutation.header_mutation
                    typed_config:
                      "@type": type.googleapis.com/envoy.extensions.http.early_header_mutation.header_mutation.v3.HeaderMutation
                      mutations:
                        - remove: x-account
                        - remove: x-real-ip
                        - remove: x-forwarded-for
                        - remove: x-attest-status
                        - remove: x-attest-account
                        - remove: x-attest-risk

                route_config:
                  request_headers_to_add:
                    - header: {key: x-real-ip, value: "%DOWNSTREAM_REMOTE_ADDRESS_WITHOUT_PORT%"}
                      append_action: OVERWRITE_IF_EXISTS_OR_ADD
                  virtual_hosts:
                    - name: api
                      domains: ["*"]
                      routes:
                        # These need no account, so that a pin update gets out even while sign-in is down.
                        - match:
                            safe_regex: {regex: '/(v1/pins/[\w.-]+|v1/reports|\.well-known/jwks\.json)'}
                          route: {cluster: pinwatch_public}
                          request_headers_to_remove: [x-attest-key-id]
                          typed_per_filter_config:
                            account: &skip
                              "@type": type.googleapis.com/envoy.extensions.filters.http.ext_authz.v3.ExtAuthzPerRoute
                              disabled: true
                            attest: *skip
                        - match:
                            safe_regex: {regex: '/v1/(challenges|keys|keys/[\w-]+)'}
                          route: {cluster: pinwatch_public}
                          request_headers_to_remove: [x-attest-key-id]
                          typed_per_filter_config: {attest: *skip}
                        # Here and in the next, X-Attest-Key-Id is the client's claim, which its assertion has yet to prove.
                        - match: {path: /v1/tokens}
                          route: {cluster: pinwatch_public}
                          typed_per_filter_config: {attest: *skip}
                        # NOT GUARDED HERE. An assertion covers the body, so the API has to ask /v1/verify about each of
                        # these requests. A prefix would also take /payments/../orders.
                        - match:
                            safe_regex: {regex: '/payments(/[\w-]+)*/?'}
                          route: {cluster: api}
                          typed_per_filter_config: {attest: *skip}
                        # The server always sends X-Attest-Key-Id, so the client's copy is always replaced here.
                        - match: {prefix: /}
                          route: {cluster: api}

                http_filters:
                  # Yours to answer, for any method and any path below /account: 200 with X-Account for a session, 200
                  # without it for a visitor, or 401. Envoy always sends Authorization.
                  - name: account
                    typed_config:
                      "@type": type.googleapis.com/envoy.extensions.filters.http.ext_authz.v3.ExtAuthz
                      failure_mode_allow: false
                      status_on_error: {code: ServiceUnavailable}
                      allowed_headers:
                        patterns: [{exact: cookie}]
                      http_service:
                        server_uri: {uri: "http://127.0.0.1:3001", cluster: sign_in, timeout: 10s}
                        path_prefix: /account
                        authorization_response:
                          allowed_upstream_headers:
                            patterns: [{exact: x-account}]
                  # A refusal goes back whole, with its WWW-Authenticate.
                  - name: attest
                    typed_config:
                      "@type": type.googleapis.com/envoy.extensions.filters.http.ext_authz.v3.ExtAuthz
                      failure_mode_allow: false
                      status_on_error: {code: ServiceUnavailable}
                      allowed_headers:
                        patterns:
                          - exact: dpop
                          - exact: x-app-token
                          - exact: x-app-id
                          - exact: x-app-version
                          - exact: x-attest-unsupported
                          - exact: x-account
                          - exact: x-forwarded-proto
                      http_service:
                        server_uri: {uri: "http://127.0.0.1:8081", cluster: pinwatch_internal, timeout: 10s}
                        path_prefix: /v1/auth
                        authorization_response:
                          allowed_upstream_headers:
                            patterns:
                              - exact: x-attest-status
                              - exact: x-attest-key-id
                              - exact: x-attest-account
                              - exact: x-attest-risk
                  - name: envoy.filters.http.router
                    typed_config:
                      "@type": type.googleapis.com/envoy.extensions.filters.http.router.v3.Router

  clusters:
    # For more instances, add an endpoint for each to both of these.
    - name: pinwatch_public
      connect_timeout: 2s
      # Envoy keeps connections open. It has to give up an idle one before the server does.
      typed_extension_protocol_options: &keep-alive
        envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
          "@type": type.googleapis.com/envoy.extensions.upstreams.http.v3.HttpProtocolOptions
          common_http_protocol_options: {idle_timeout: 60s}
          explicit_http_config: {http_protocol_options: {}}
      load_assignment:
        cluster_name: pinwatch_public
        endpoints:
          - lb_endpoints:
              - endpoint: {address: {socket_address: {address: 127.0.0.1, port_value: 8080}}}
    - name: pinwatch_internal
      connect_timeout: 2s
      typed_extension_protocol_options: *keep-alive
      load_assignment:
        cluster_name: pinwatch_internal
        endpoints:
          - lb_endpoints:
              - endpoint: {address: {socket_address: {address: 127.0.0.1, port_value: 8081}}}
    # Your API, and whatever knows your users' sessions. They can be one program.
    - name: api
      connect_timeout: 2s
      load_assignment:
        cluster_name: api
        endpoints:
          - lb_endpoints:
              - endpoint: {address: {socket_address: {address: 127.0.0.1, port_value: 3000}}}
    - name: sign_in
      connect_timeout: 2s
      load_assignment:
        cluster_name: sign_in
        endpoints:
          - lb_endpoints:
              - endpoint: {address: {socket_address: {address: 127.0.0.1, port_value: 3001}}}
