#pragma once

#include <cstdlib>
#include <memory>
#include <new>

namespace stagesim::sim {

/// An array of zeros whose pages cost neither time nor memory until they are touched.
template <class T>
class ZeroedArray {
public:
    ZeroedArray() = default;
    explicit ZeroedArray(std::size_t size)
        : items_(static_cast<T*>(std::calloc(size + 1, sizeof(T)))), size_(size) {
        if (!items_) {
            throw std::bad_alloc();
        }
    }

    T* data() const { return items_.get(); }
    std::size_t size() const { return size_; }
    T& operator[](std::size_t index) const { return items_.get()[index]; }

private:
    struct Free {
        void operator()(T* items) const { std::free(items); }
    };

    std::unique_ptr<T, Free> items_;
    std::size_t size_ = 0;
};

} // namespace stagesim::sim
