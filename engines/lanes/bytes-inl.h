// The vocabulary of kernels that keep one node in each byte of a vector. Highway includes it once
// for each instruction set.
#if defined(PUZZLE_LANES_BYTES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef PUZZLE_LANES_BYTES_INL_H_
#undef PUZZLE_LANES_BYTES_INL_H_
#else
#define PUZZLE_LANES_BYTES_INL_H_
#endif

#include <bit>
#include <cstring>

#include "engines/lanes/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace puzzle::lanes::HWY_NAMESPACE {

constexpr hn::CappedTag<uint8_t, 64> kBytes;
constexpr int kByteCount = hn::MaxLanes(kBytes);
using Bytes = hn::Vec<decltype(kBytes)>;
using ByteMask = hn::Mask<decltype(kBytes)>;

HWY_INLINE Bytes AllBytes(uint8_t value) { return hn::Set(kBytes, value); }
HWY_INLINE Bytes Read(const uint8_t* from) { return hn::LoadU(kBytes, from); }
HWY_INLINE void Write(Bytes bytes, uint8_t* to) { hn::StoreU(bytes, kBytes, to); }
HWY_INLINE ByteMask IsZero(Bytes bytes) { return hn::Eq(bytes, hn::Zero(kBytes)); }
HWY_INLINE ByteMask AtMost(Bytes a, Bytes b) { return hn::Eq(hn::Min(a, b), a); }

// It compares the bytes as signed numbers.
HWY_INLINE ByteMask Less(Bytes a, Bytes b) {
  constexpr hn::RebindToSigned<decltype(kBytes)> kSigned;
  return hn::RebindMask(kBytes, hn::Lt(hn::BitCast(kSigned, a), hn::BitCast(kSigned, b)));
}

// No product may exceed a byte.
HWY_INLINE Bytes Times(Bytes bytes, uint8_t factor) {
#if HWY_TARGET == HWY_SCALAR
  return AllBytes(hn::GetLane(bytes) * factor);
#else
  constexpr hn::Repartition<uint16_t, decltype(kBytes)> kPairs;
  return hn::BitCast(kBytes, hn::Mul(hn::BitCast(kPairs, bytes), hn::Set(kPairs, factor)));
#endif
}

// These two convert between a vector of words and as many bytes in memory.
HWY_INLINE Words ReadWidened(const uint8_t* from) {
  return hn::PromoteTo(kLanes, hn::LoadU(hn::Rebind<uint8_t, decltype(kLanes)>(), from));
}
HWY_INLINE void WriteNarrowed(Words words, uint8_t* to) {
  constexpr hn::Rebind<uint8_t, decltype(kLanes)> kNarrow;
  hn::StoreU(hn::DemoteTo(kNarrow, Signed(words)), kNarrow, to);
}

// Returns the mask as one bit for each of its first `count` bytes, which may be more than it has.
HWY_INLINE uint64_t ByteSet(ByteMask chosen, int count) {
  uint64_t bits = 0;
  hn::StoreMaskBits(kBytes, chosen, reinterpret_cast<uint8_t*>(&bits));
  return count < kByteCount ? bits & ((uint64_t{1} << count) - 1) : bits;
}

// Returns these 16 bytes in each block of a vector.
HWY_INLINE Bytes ReadBlock(const uint8_t* from) {
#if HWY_TARGET == HWY_AVX2
  // Highway 1.0.3 spends a shuffle on this.
  return {_mm256_broadcastsi128_si256(hn::Load(hn::Full128<uint8_t>(), from).raw)};
#else
  return hn::LoadDup128(kBytes, from);
#endif
}

// Returns table[index] in each byte whose index is below kSize, which is 16, 32 or 64. Other bytes
// are arbitrary. The table must have 64 bytes unless kSize is 16, and be aligned to 16 except on
// AVX-512.
template <int kSize>
HWY_INLINE Bytes Translate(const uint8_t* table, Bytes index) {
#if HWY_TARGET == HWY_SCALAR
  return AllBytes(table[hn::GetLane(index) % kSize]);
#else
#if HWY_TARGET == HWY_AVX3_DL
  // Highway 1.0.3 has no lookup of bytes across blocks of 16.
  if constexpr (kSize > 16) return {_mm512_permutexvar_epi8(index.raw, Read(table).raw)};
#endif
  constexpr bool kIsX86 = HWY_TARGET <= HWY_SSSE3;
  // An x86 shuffle ignores bits 4 to 6 of an index.
  const Bytes low = kSize == 16 || kIsX86 ? index : hn::And(index, AllBytes(15));
  Bytes found = hn::TableLookupBytes(ReadBlock(table), low);
#pragma GCC unroll 4
  for (int first = 16; first < kSize; first += 16) {
    found = hn::IfThenElse(Less(AllBytes(first - 1), index),
                           hn::TableLookupBytes(ReadBlock(table + first), low), found);
  }
  return found;
#endif
}

// Each of these two classes works out a shuffle once, for Copy to apply to many vectors.
//
// BytePacking copies the chosen bytes of a vector, in order. It may write as many bytes as a vector
// has, but in place it changes none past those that it reads.
//
// ByteSpreading writes a vector whose byte i is from[sources[i]]. Each source must be the one
// before it, or one more. It may read a vector's length past any source.
#if HWY_TARGET == HWY_AVX3_DL

class BytePacking {
 public:
  HWY_INLINE explicit BytePacking(uint64_t chosen)
      : shuffle_{_mm512_maskz_compress_epi8(chosen, hn::Iota(kBytes, 0).raw)} {}

  HWY_INLINE void Copy(const uint8_t* from, uint8_t* to) const {
    Write(Translate<kByteCount>(from, shuffle_), to);
  }

 private:
  Bytes shuffle_;
};

class ByteSpreading {
 public:
  HWY_INLINE explicit ByteSpreading(const uint8_t* sources)
      : shuffle_(hn::Sub(Read(sources), AllBytes(*sources))), first_(*sources) {}

  HWY_INLINE void Copy(const uint8_t* from, uint8_t* to) const {
    Write(Translate<kByteCount>(from + first_, shuffle_), to);
  }

 private:
  Bytes shuffle_;
  size_t first_;
};

#elif HWY_TARGET == HWY_SCALAR

struct BytePacking {
  explicit BytePacking(uint64_t /*chosen*/) {}
  void Copy(const uint8_t* from, uint8_t* to) const { *to = *from; }
};

struct ByteSpreading {
  explicit ByteSpreading(const uint8_t* sources) : source(*sources) {}
  void Copy(const uint8_t* from, uint8_t* to) const { *to = from[source]; }

  size_t source;
};

#else

// These instruction sets shuffle only within blocks of 16 bytes, so each is done on its own.
constexpr int kBlocks = kByteCount / 16;
constexpr hn::Full128<uint8_t> kBlock;
using Block = hn::Vec<decltype(kBlock)>;

class BytePacking {
 public:
  HWY_INLINE explicit BytePacking(uint64_t chosen) {
    for (int block = 0, start = 0; block < kBlocks; ++block, chosen >>= 16) {
      const uint8_t low = chosen, high = chosen >> 8;
      // The places of the upper half follow those of the lower, and are 8 higher.
      const Block lower = hn::LoadU(kBlock, &kPlaces[low][8]);
      const Block upper = hn::LoadU(kBlock, &kPlaces[high][8 - std::popcount(low)]);
      shuffles_[block] = hn::Or(hn::And(lower, hn::Set(kBlock, 7)), upper);
      starts_[block] = start;
      start += std::popcount(low) + std::popcount(high);
    }
  }

  HWY_INLINE void Copy(const uint8_t* from, uint8_t* to) const {
    for (int block = 0; block < kBlocks; ++block) {
      hn::StoreU(hn::TableLookupBytes(hn::LoadU(kBlock, from + 16 * block), shuffles_[block]),
                 kBlock, to + starts_[block]);
    }
  }

 private:
  // For each set of eight bytes, this lists their places plus 8, between 8 zeros and more zeros.
  alignas(32) static constexpr auto kPlaces = [] {
    std::array<std::array<uint8_t, 32>, 256> places{};
    for (size_t set = 0; set < places.size(); ++set) {
      for (int place = 0, next = 8; place < 8; ++place) {
        if (set >> place & 1) places[set][next++] = place + 8;
      }
    }
    return places;
  }();

  Block shuffles_[kBlocks];
  size_t starts_[kBlocks];
};

class ByteSpreading {
 public:
  HWY_INLINE explicit ByteSpreading(const uint8_t* sources)
      : shuffle_(hn::Sub(Read(sources), hn::TableLookupBytes(Read(sources), hn::Zero(kBytes)))) {
    for (int block = 0; block < kBlocks; ++block) firsts_[block] = sources[16 * block];
  }

  HWY_INLINE void Copy(const uint8_t* from, uint8_t* to) const {
    const Block first = hn::LoadU(kBlock, from + firsts_[0]);
#if HWY_TARGET == HWY_AVX2
    const Bytes blocks = hn::Combine(kBytes, hn::LoadU(kBlock, from + firsts_[1]), first);
#else
    const Bytes blocks = first;
#endif
    Write(hn::TableLookupBytes(blocks, shuffle_), to);
  }

 private:
  Bytes shuffle_;
  size_t firsts_[kBlocks];
};

#endif

}  // namespace puzzle::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
