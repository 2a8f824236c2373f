/* The value of the open orders. The three fields that it needs lie on three lines. */
#include "../driver.h"

#define ORDERS 60000
typedef struct {
    int32_t is_open;
    char customer[76];
    int64_t cents;
    char address[96];
    int32_t quantity;
    char note[68];
} Order;
static Order *book;
static int64_t total;

int64_t open_value(const Order *orders, int count) {
    int64_t value = 0;
    for (int i = 0; i < count; i++)
        value += orders[i].is_open * orders[i].cents * orders[i].quantity;
    return value;
}

void setup(void) {
    book = malloc(ORDERS * sizeof(Order));
    for (int i = 0; i < ORDERS; i++)
        book[i].is_open = pick(2), book[i].cents = pick(9999), book[i].quantity = pick(20);
}

void run(void) { total = open_value(book, ORDERS); }

void checksum(void) { fold(total); }
