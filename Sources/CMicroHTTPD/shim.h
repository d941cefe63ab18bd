#include <stdbool.h>

#include <microhttpd.h>

// Swift names the library's enums and flags differently from one version to the next, and cannot call a variadic
// function, so all of those stay in here.

static inline enum MHD_Result shim_http_result(bool goes_on) { return goes_on ? MHD_YES : MHD_NO; }

static inline bool shim_http_has_started(enum MHD_ConnectionNotificationCode code) {
  return code == MHD_CONNECTION_NOTIFY_STARTED;
}

static inline struct MHD_Daemon *shim_http_start(
  int socket, unsigned connection_limit, size_t header_limit, void *context, MHD_NotifyConnectionCallback on_connection,
  void *(*on_target)(void *, const char *, struct MHD_Connection *), MHD_AccessHandlerCallback on_request,
  MHD_RequestCompletedCallback on_end) {
  return MHD_start_daemon(
    MHD_USE_AUTO_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_request, context,
    MHD_OPTION_LISTEN_SOCKET, socket, MHD_OPTION_CONNECTION_LIMIT, connection_limit,
    MHD_OPTION_CONNECTION_MEMORY_LIMIT, header_limit, MHD_OPTION_STRICT_FOR_CLIENT, 1,
    MHD_OPTION_NOTIFY_CONNECTION, on_connection, context, MHD_OPTION_URI_LOG_CALLBACK, on_target, context,
    MHD_OPTION_NOTIFY_COMPLETED, on_end, context, MHD_OPTION_END);
}

static inline int shim_http_socket(struct MHD_Connection *connection) {
  const union MHD_ConnectionInfo *info = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD);
  return info ? info->connect_fd : -1;
}

static inline const struct sockaddr *shim_http_peer(struct MHD_Connection *connection) {
  const union MHD_ConnectionInfo *info = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS);
  return info ? info->client_addr : NULL;
}

static inline void shim_http_headers(struct MHD_Connection *connection, MHD_KeyValueIteratorN visit, void *context) {
  MHD_get_connection_values_n(connection, MHD_HEADER_KIND, visit, context);
}

static inline struct MHD_Response *shim_http_response(const void *body, size_t count) {
  return MHD_create_response_from_buffer(count, (void *)body, MHD_RESPMEM_MUST_COPY);
}

static inline bool shim_http_add_header(struct MHD_Response *response, const char *name, const char *value) {
  return MHD_add_response_header(response, name, value) == MHD_YES;
}
