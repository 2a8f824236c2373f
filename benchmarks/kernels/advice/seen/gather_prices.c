/* Rows look their prices up in a table of 16 MiB. */
#include "../driver.h"

#define PRODUCTS (1 << 22)
#define ROWS 1000000
static float *prices, *amounts;
static uint32_t *products;

void look_up(int rows, const uint32_t *product, const float *price, float *amount) {
    for (int i = 0; i < rows; i++)
        amount[i] = price[(product[i] * 2654435761u) >> 10];
}

void setup(void) {
    prices = malloc(sizeof(float) * PRODUCTS);
    amounts = malloc(sizeof(float) * ROWS);
    products = malloc(sizeof(uint32_t) * ROWS);
    for (int i = 0; i < PRODUCTS; i++) prices[i] = noise();
    for (int i = 0; i < ROWS; i++) products[i] = pick(PRODUCTS);
}

void run(void) { look_up(ROWS, products, prices, amounts); }

void checksum(void) {
    for (int i = 0; i < ROWS; i++) fold(amounts[i]);
}
