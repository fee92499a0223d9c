// cuRAND's device API. Every pseudorandom kind of state runs the generator Philox4x32-10, which can start anywhere
// in its sequence at no cost.
#pragma once

#include <curand.h>

struct curandStatePhilox4_32_10 {
    /// The number of the next value in the subsequence. Each block of the generator has four.
    unsigned long long __position;
    unsigned long long __subsequence;
    unsigned long long __seed;
    uint4 __block;
};

struct curandStateXORWOW : curandStatePhilox4_32_10 {};
struct curandStateMRG32k3a : curandStatePhilox4_32_10 {};

using curandStatePhilox4_32_10_t = curandStatePhilox4_32_10;
using curandStateXORWOW_t = curandStateXORWOW;
using curandStateMRG32k3a_t = curandStateMRG32k3a;
using curandState = curandStateXORWOW;
using curandState_t = curandStateXORWOW;

namespace __stagesim {

/// The constants are those of Salmon and others, "Parallel random numbers: as easy as 1, 2, 3".
__ANYWHERE void __fill_block(curandStatePhilox4_32_10* _state) {
    const unsigned long long _number = _state->__position / 4;
    uint4 _words{unsigned(_number), unsigned(_number >> 32), unsigned(_state->__subsequence),
                 unsigned(_state->__subsequence >> 32)};
    uint2 _key{unsigned(_state->__seed), unsigned(_state->__seed >> 32)};
#pragma unroll
    for (int _round = 0; _round < 10; ++_round) {
        const unsigned long long _first = 0xD2511F53ULL * _words.x;
        const unsigned long long _second = 0xCD9E8D57ULL * _words.z;
        _words = {unsigned(_second >> 32) ^ _words.y ^ _key.x, unsigned(_second),
                  unsigned(_first >> 32) ^ _words.w ^ _key.y, unsigned(_first)};
        _key = {_key.x + 0x9E3779B9U, _key.y + 0xBB67AE85U};
    }
    _state->__block = _words;
}

} // namespace __stagesim

#define __STATE curandStatePhilox4_32_10* _state

__ANYWHERE void curand_init(unsigned long long _seed, unsigned long long _subsequence, unsigned long long _offset,
                            __STATE) {
    _state->__position = _offset;
    _state->__subsequence = _subsequence;
    _state->__seed = _seed;
    __stagesim::__fill_block(_state);
}

__ANYWHERE void skipahead(unsigned long long _count, __STATE) {
    _state->__position += _count;
    __stagesim::__fill_block(_state);
}

__ANYWHERE void skipahead_sequence(unsigned long long _count, __STATE) {
    _state->__subsequence += _count;
    __stagesim::__fill_block(_state);
}

__ANYWHERE unsigned curand(__STATE) {
    const unsigned _index = _state->__position++ % 4;
    const unsigned _value = reinterpret_cast<const unsigned*>(&_state->__block)[_index];
    if (_index == 3) {
        __stagesim::__fill_block(_state);
    }
    return _value;
}

/// Above 0, and up to 1.
__ANYWHERE float curand_uniform(__STATE) {
    return float(curand(_state)) * 0x1p-32f + 0x1p-33f;
}

__ANYWHERE double curand_uniform_double(__STATE) {
    const unsigned long long _high = curand(_state);
    return double((_high << 32 | curand(_state)) >> 11) * 0x1p-53 + 0x1p-54;
}

// Normal numbers come from the transform of Box and Muller.
__ANYWHERE float2 curand_normal2(__STATE) {
    const float _radius = sqrtf(-2 * logf(curand_uniform(_state)));
    const float _angle = float(2 * M_PI) * curand_uniform(_state);
    return {_radius * sinf(_angle), _radius * cosf(_angle)};
}

__ANYWHERE double2 curand_normal2_double(__STATE) {
    const double _radius = sqrt(-2 * log(curand_uniform_double(_state)));
    const double _angle = 2 * M_PI * curand_uniform_double(_state);
    return {_radius * sin(_angle), _radius * cos(_angle)};
}

__ANYWHERE float curand_normal(__STATE) {
    return curand_normal2(_state).x;
}

__ANYWHERE double curand_normal_double(__STATE) {
    return curand_normal2_double(_state).x;
}

__ANYWHERE float curand_log_normal(__STATE, float _mean, float _deviation) {
    return expf(_mean + _deviation * curand_normal(_state));
}

__ANYWHERE double curand_log_normal_double(__STATE, double _mean, double _deviation) {
    return exp(_mean + _deviation * curand_normal_double(_state));
}

__ANYWHERE uint4 curand4(__STATE) {
    return {curand(_state), curand(_state), curand(_state), curand(_state)};
}

__ANYWHERE float4 curand_uniform4(__STATE) {
    return {curand_uniform(_state), curand_uniform(_state), curand_uniform(_state), curand_uniform(_state)};
}

__ANYWHERE float4 curand_normal4(__STATE) {
    const float2 _low = curand_normal2(_state);
    const float2 _high = curand_normal2(_state);
    return {_low.x, _low.y, _high.x, _high.y};
}

#undef __STATE

namespace __stagesim {

/// Sobol's sequence in the order of the Gray code, in which each number differs from the last by one direction.
template <class _Word>
struct __sobol {
    static constexpr int __bits = sizeof(_Word) * CHAR_BIT;

    _Word __position;
    _Word __value;
    _Word __directions[__bits];
};

} // namespace __stagesim

using curandStateSobol32 = __stagesim::__sobol<unsigned>;
using curandStateSobol64 = __stagesim::__sobol<unsigned long long>;
using curandStateSobol32_t = curandStateSobol32;
using curandStateSobol64_t = curandStateSobol64;

template <class _Word>
__ANYWHERE void curand_init(const _Word* _directions, __stagesim::__exactly<_Word> _offset,
                            __stagesim::__sobol<_Word>* _state) {
    const _Word _gray_code = _offset ^ _offset >> 1;
    _state->__position = _offset;
    _state->__value = 0;
    for (int _bit = 0; _bit < _state->__bits; ++_bit) {
        _state->__directions[_bit] = _directions[_bit];
        _state->__value ^= (_gray_code >> _bit & 1) * _directions[_bit];
    }
}

template <class _Word>
__ANYWHERE _Word curand(__stagesim::__sobol<_Word>* _state) {
    const _Word _value = _state->__value;
    const _Word _next = ++_state->__position;
    _state->__value ^= _state->__directions[_next == 0 ? _state->__bits - 1 : __builtin_ctzll(_next)];
    return _value;
}

template <class _Word>
__ANYWHERE double curand_uniform_double(__stagesim::__sobol<_Word>* _state) {
    constexpr double _step = sizeof(_Word) == sizeof(unsigned) ? 0x1p-32 : 0x1p-64;
    return (double(curand(_state)) + 0.5) * _step;
}

template <class _Word>
__ANYWHERE float curand_uniform(__stagesim::__sobol<_Word>* _state) {
    return float(curand_uniform_double(_state));
}
