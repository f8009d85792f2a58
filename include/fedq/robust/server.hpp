#pragma once

#include <span>

#include "fedq/robust/attack.hpp"

namespace fedq::robust {

/// Agent m goes to bucket m mod P, so sizes differ by at most 1 and do not depend on the data.
Buckets deal_buckets(int agents, int buckets);

/// The median of the bucket means, or for an even number of buckets the mean of the middle two. A bucket whose mean
/// is not a finite number ranks above all others. With one bucket this is plain averaging.
template <Ordered Number>
Message<Number> median_of_means(std::span<const Message<Number>> messages, const Buckets& buckets);

/// Q_{k+1} = (1 - alpha) Q_k + alpha d_k.
template <Scalar Number>
Number relax(const Number& q, const Number& aggregate, const Number& alpha) {
  return (Number(Count{1}) - alpha) * q + alpha * aggregate;
}

}  // namespace fedq::robust
