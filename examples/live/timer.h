/* The sensor's clock. */
#ifndef TIMER_H
#define TIMER_H

#ifdef __cplusplus
extern "C" {
#endif

/* Calls `handler` from an interrupt, once for each sample, until timer_stop. */
void timer_start(void (*handler)(void));
void timer_stop(void);

#ifdef __cplusplus
}
#endif

#endif
