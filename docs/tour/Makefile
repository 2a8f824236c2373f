CFLAGS = -O2 -g

features: main.o stats.o
	$(CC) $(CFLAGS) -o $@ $^

main.o stats.o: stats.h

clean:
	rm -f features *.o
