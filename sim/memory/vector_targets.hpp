#pragma once

namespace stagesim::sim::memory {

/// Compiles a function once for each instruction set, by inlining it into wrappers that enable one.
template <auto function>
struct VectorTargets;

template <class Result, class... Arguments, Result (*function)(Arguments...)>
struct VectorTargets<function> {
#ifdef __x86_64__
    [[gnu::flatten, gnu::target("avx512f,avx512vl,avx512dq,avx512bw,fma,bmi2")]] static Result
    avx512(Arguments... arguments) {
        return function(arguments...);
    }

    [[gnu::flatten, gnu::target("avx2,fma,bmi2")]] static Result avx2(Arguments... arguments) {
        return function(arguments...);
    }
#endif

    static auto widest() -> Result (*)(Arguments...) {
#ifdef __x86_64__
        if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
            __builtin_cpu_supports("avx512bw")) {
            return avx512;
        }
        if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
            __builtin_cpu_supports("bmi2")) {
            return avx2;
        }
#endif
        return function;
    }
};

} // namespace stagesim::sim::memory
