template <class T, int N> struct alignas(sizeof(T) * (N == 3 ? 4 : N)) vec { T s[N]; };
