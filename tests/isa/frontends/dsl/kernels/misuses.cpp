// This must not compile. Each mistake has types of its own, since a compiler reports each instantiation once.
#include <stagesim/dsl.hpp>

using namespace stagesim::dsl;

void misuses(Global<int> a, Global<const float> in, Global<float4> v, Global<double> d, Global<short> s) {
    auto i = local_id(0);
    auto x = in[0] + 1;
    auto loaded = s[0];
    a[0] = i > 0 ? 1 : 2;  // says: select(c, a, b)
    a[0] = (float)i;       // says: cast<float>(x)
    i = i + 1;             // says: Var<int> sum
    x += 1;                // says: Var<int> sum
    loaded = 1;            // says: a[i] = x
    in[0] = 1;             // says: Global<float> rather than
    atomic_add(&in[0], 1); // says: Global<float> rather than
    a[0] = x;              // says: cast<int>(x)
    d[0] = i * 0.5;        // says: cast<float>(n)
    v[0].x() = d[0];       // says: narrower float
    v[0].x() = v[1];       // says: v.x()
    d[0] = sqrt(i);        // says: takes floats
    d[0] = d[1] % 2;       // says: fmod(a, b)
    v[0].swizzle<4>();     // says: no such component
    If(v[0] > 0) {         // says: any(v)
    }
    Var<int*> p = d;              // says: pointer_cast<T>(p)
    copy_async(s, s);             // says: 4, 8 or 16 bytes
    Local<bool> flags("f", 2);    // says: Use uchar or int
    record("k", "n", [](int) {}); // says: Value<int> n
    dot4(s[0], s[1], s[2]);       // says: 32-bit integers
    bfloat_min(a[0], a[1]);       // says: to_bfloat(x)
    from_bfloat(in[0]);           // says: cast<ushort>(bits)
    int table[4] = {};
    a[0] = table[i];            // says: Private<T>
    a[in[0]] = 0;               // says: a[cast<int>(x)]
    table[0] += a[0];           // says: Var<T>
    Local<float> sized("s", i); // says: Local<T> parameter
    switch (i) {                // says: Else If
    }
}
