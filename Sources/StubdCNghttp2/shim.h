#include <nghttp2/nghttp2.h>

// From 1.50 on, a header value with white space at either end resets its stream. HTTP/1.1 trims it, and so do we.
static inline void stubd_allow_padded_values(nghttp2_option *option) {
#if NGHTTP2_VERSION_NUM >= 0x013200
    nghttp2_option_set_no_rfc9113_leading_and_trailing_ws_validation(option, 1);
#endif
}

// From 1.67 on, frames such as those of a refused or reset stream are rationed, and too many end the connection.
static inline void stubd_limit_glitches(nghttp2_option *option, uint64_t burst, uint64_t rate) {
#if NGHTTP2_VERSION_NUM >= 0x014300
    nghttp2_option_set_glitch_rate_limit(option, burst, rate);
#endif
}
