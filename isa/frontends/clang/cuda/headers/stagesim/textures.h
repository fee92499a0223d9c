// Texture and surface objects. Each is the address of a descriptor that the runtime has made.
#pragma once

#include <stagesim/base.h>

using cudaTextureObject_t = unsigned long long;
using cudaSurfaceObject_t = unsigned long long;

enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };

namespace __stagesim {

/// The values of ImageShape and of ImageProperty.
enum { __image1d, __image1d_buffer, __image1d_array, __image2d, __image2d_array, __image3d };
enum { __texels, __width, __height, __depth, __row_pitch, __slice_pitch, __channel_order, __channel_type, __texel_bytes };

template <class _Channel>
__ON_DEVICE _Channel __channel(unsigned _bits) {
    if constexpr (__is_floating_point(_Channel)) {
        return __same_bits<float>(_bits);
    } else {
        return static_cast<_Channel>(_bits);
    }
}

template <class _Texel, class... _Coordinates>
__ON_DEVICE _Texel __read_texture(cudaTextureObject_t _texture, int _shape, _Coordinates... _coordinates) {
    using _Color = unsigned __attribute__((ext_vector_type(4)));
    const _Color _color = __instruction<_Color>("texture_read", _texture, _shape, _coordinates...);
    if constexpr (__is_scalar(_Texel)) {
        static_assert(sizeof(_Texel) <= sizeof(unsigned), "a texture's channel has at most 32 bits");
        return __channel<_Texel>(_color.x);
    } else {
        using _Channel = decltype(_Texel::x);
        constexpr size_t _channels = sizeof(_Texel) / sizeof(_Channel);
        static_assert(sizeof(_Channel) <= sizeof(unsigned) && _channels != 3,
                      "a texture has 1, 2 or 4 channels of at most 32 bits");
        if constexpr (_channels == 1) {
            return {__channel<_Channel>(_color.x)};
        } else if constexpr (_channels == 2) {
            return {__channel<_Channel>(_color.x), __channel<_Channel>(_color.y)};
        } else {
            return {__channel<_Channel>(_color.x), __channel<_Channel>(_color.y), __channel<_Channel>(_color.z),
                    __channel<_Channel>(_color.w)};
        }
    }
}

/// The address of a surface's element, whose x counts bytes. It is null if the access is to be dropped.
template <class _Type>
__ON_DEVICE _Type* __surface_element(cudaSurfaceObject_t _surface, int _x, int _y, int _z, cudaSurfaceBoundaryMode _mode) {
    const auto _get = [&](int _property) { return __instruction<long long>("texture_property", _surface, _property); };
    const auto _clamp = [](long long _index, long long _last) { return _index < 0 ? 0 : _index > _last ? _last : _index; };
    const long long _byte = _clamp(_x, _get(__width) * _get(__texel_bytes) - (long long)sizeof(_Type));
    const long long _row = _clamp(_y, _get(__height) - 1);
    const long long _slice = _clamp(_z, _get(__depth) - 1);
    if (_mode != cudaBoundaryModeClamp && (_byte != _x || _row != _y || _slice != _z)) {
        if (_mode == cudaBoundaryModeTrap) {
            __instruction("trap text=", "the coordinates lie outside the surface, whose x counts bytes");
        }
        return nullptr;
    }
    return reinterpret_cast<_Type*>(_get(__texels) + _slice * _get(__slice_pitch) + _row * _get(__row_pitch) + _byte);
}

} // namespace __stagesim

#define __EACH(...) __VA_ARGS__

#define __TEXTURE(_name, _shape, _parameters, ...)                                                           \
    template <class _Texel>                                                                                  \
    __ON_DEVICE _Texel _name(cudaTextureObject_t _texture, __EACH _parameters) {                             \
        return __stagesim::__read_texture<_Texel>(_texture, __stagesim::_shape, __VA_ARGS__);                \
    }                                                                                                        \
    template <class _Texel>                                                                                  \
    __ON_DEVICE void _name(_Texel* _result, cudaTextureObject_t _texture, __EACH _parameters) {              \
        *_result = __stagesim::__read_texture<_Texel>(_texture, __stagesim::_shape, __VA_ARGS__);            \
    }

__TEXTURE(tex1Dfetch, __image1d_buffer, (int _x), _x)
__TEXTURE(tex1D, __image1d, (float _x), _x)
__TEXTURE(tex2D, __image2d, (float _x, float _y), _x, _y)
__TEXTURE(tex3D, __image3d, (float _x, float _y, float _z), _x, _y, _z)
__TEXTURE(tex1DLayered, __image1d_array, (float _x, int _layer), _x, _layer)
__TEXTURE(tex2DLayered, __image2d_array, (float _x, float _y, int _layer), _x, _y, _layer)

#define __SURFACE(_name, _parameters, ...)                                                                   \
    template <class _Type>                                                                                   \
    __ON_DEVICE _Type _name##read(cudaSurfaceObject_t _surface, __EACH _parameters,                          \
                                  cudaSurfaceBoundaryMode _mode = cudaBoundaryModeTrap) {                    \
        const _Type* _element = __stagesim::__surface_element<_Type>(_surface, __VA_ARGS__, _mode);          \
        return _element != nullptr ? *_element : _Type{};                                                    \
    }                                                                                                        \
    template <class _Type>                                                                                   \
    __ON_DEVICE void _name##read(_Type* _result, cudaSurfaceObject_t _surface, __EACH _parameters,           \
                                 cudaSurfaceBoundaryMode _mode = cudaBoundaryModeTrap) {                     \
        const _Type* _element = __stagesim::__surface_element<_Type>(_surface, __VA_ARGS__, _mode);          \
        *_result = _element != nullptr ? *_element : _Type{};                                                \
    }                                                                                                        \
    template <class _Type>                                                                                   \
    __ON_DEVICE void _name##write(_Type _value, cudaSurfaceObject_t _surface, __EACH _parameters,            \
                                  cudaSurfaceBoundaryMode _mode = cudaBoundaryModeTrap) {                    \
        if (_Type* _element = __stagesim::__surface_element<_Type>(_surface, __VA_ARGS__, _mode)) {          \
            *_element = _value;                                                                              \
        }                                                                                                    \
    }

__SURFACE(surf1D, (int _x), _x, 0, 0)
__SURFACE(surf2D, (int _x, int _y), _x, _y, 0)
__SURFACE(surf3D, (int _x, int _y, int _z), _x, _y, _z)
__SURFACE(surf1DLayered, (int _x, int _layer), _x, 0, _layer)
__SURFACE(surf2DLayered, (int _x, int _y, int _layer), _x, _y, _layer)

// These are declared, so that the other kernels of a file can run.
#define __REFUSED(_name)                                                                                     \
    template <class _Texel = void, class... _Arguments>                                                      \
    __ON_DEVICE _Texel _name(_Arguments...) {                                                                \
        return __stagesim::__unsupported<_Texel>(#_name);                                                    \
    }

__REFUSED(tex1DLod)
__REFUSED(tex2DLod)
__REFUSED(tex3DLod)
__REFUSED(tex2DGrad)
__REFUSED(tex2Dgather)
__REFUSED(texCubemap)
__REFUSED(texCubemapLayered)

#undef __REFUSED
#undef __SURFACE
#undef __TEXTURE
#undef __EACH
