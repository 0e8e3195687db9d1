/* What the example needs from a board. */
#ifndef PORT_H
#define PORT_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

void port_start(void);
/* Returns 0 when the stream has ended. */
int port_read_patch(void* raw, size_t size);
void port_send_codes(const void* responses, size_t size);
int port_write_state(void* context, const void* bytes, size_t size);
__attribute__((noreturn)) void port_stop(int status);

#ifdef __cplusplus
}
#endif

#endif
