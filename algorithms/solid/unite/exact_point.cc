#include "algorithms/solid/unite/exact_point.h"

#include "core/geometry/hash.h"

namespace meshgauge {
namespace {

// x times `x_share`, plus y times `y_share`.
Homogeneous mixed(const Homogeneous& x, const ExactReal& x_share, const Homogeneous& y,
                  const ExactReal& y_share) {
  const auto sum = [&](const ExactReal& of_x, const ExactReal& of_y) {
    return of_x * x_share + of_y * y_share;
  };
  return {{sum(x.xyz[0], y.xyz[0]), sum(x.xyz[1], y.xyz[1]), sum(x.xyz[2], y.xyz[2])}, sum(x.w, y.w)};
}

int orient2d_of_rationals(int axis, const std::array<const ExactPoint*, 3>& points) {
  std::array<Homogeneous, 3> rooms;
  const Homogeneous& a = points[0]->homogeneous(rooms[0]);
  const Homogeneous& b = points[1]->homogeneous(rooms[1]);
  const Homogeneous& c = points[2]->homogeneous(rooms[2]);
  const size_t x = (axis + 1) % 3;
  const size_t y = (axis + 2) % 3;
  return (a.xyz[x] * (b.xyz[y] * c.w - c.xyz[y] * b.w) - a.xyz[y] * (b.xyz[x] * c.w - c.xyz[x] * b.w) +
          a.w * (b.xyz[x] * c.xyz[y] - c.xyz[x] * b.xyz[y]))
      .sign();
}

}  // namespace

ExactPoint::ExactPoint(Homogeneous point) {
  const ExactReal::Quotient x = point.xyz[0].divided_by(point.w);
  const ExactReal::Quotient y = point.xyz[1].divided_by(point.w);
  const ExactReal::Quotient z = point.xyz[2].divided_by(point.w);
  rounded_ = {x.nearest, y.nearest, z.nearest};
  if (!x.is_exact || !y.is_exact || !z.is_exact) exact_ = std::make_shared<Homogeneous>(std::move(point));
}

const Homogeneous& ExactPoint::homogeneous(Homogeneous& room) const {
  if (exact_) return *exact_;
  room = {{ExactReal(rounded_.x), ExactReal(rounded_.y), ExactReal(rounded_.z)}, ExactReal(1)};
  return room;
}

bool ExactPoint::operator==(const ExactPoint& other) const {
  if (rounded_ != other.rounded_ || is_double() != other.is_double()) return false;
  if (exact_ == other.exact_) return true;
  if (exact_->w == other.exact_->w) return exact_->xyz == other.exact_->xyz;
  for (size_t axis = 0; axis < 3; ++axis) {
    if (exact_->xyz[axis] * other.exact_->w != other.exact_->xyz[axis] * exact_->w) return false;
  }
  return true;
}

RationalPlane::RationalPlane(const Facet& facet) {
  const auto along = [](Vec3 from, Vec3 to) {
    return std::array{ExactReal(to.x) - ExactReal(from.x), ExactReal(to.y) - ExactReal(from.y),
                      ExactReal(to.z) - ExactReal(from.z)};
  };
  const std::array<ExactReal, 3> u = along(facet.a, facet.b);
  const std::array<ExactReal, 3> v = along(facet.a, facet.c);
  normal_ = {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
  offset_ = normal_[0] * ExactReal(facet.a.x) + normal_[1] * ExactReal(facet.a.y) +
            normal_[2] * ExactReal(facet.a.z);
}

ExactReal RationalPlane::height_of(const Homogeneous& point) const {
  return normal_[0] * point.xyz[0] + normal_[1] * point.xyz[1] + normal_[2] * point.xyz[2] -
         offset_ * point.w;
}

int RationalPlane::side_of(const ExactPoint& point) const {
  Homogeneous room;
  return height_of(point.homogeneous(room)).sign();
}

ExactPoint RationalPlane::crossing(const ExactPoint& from, const ExactPoint& to) const {
  std::array<Homogeneous, 2> rooms;
  const Homogeneous& start = from.homogeneous(rooms[0]);
  const Homogeneous& end = to.homogeneous(rooms[1]);
  const ExactReal of_start = height_of(start);
  const ExactReal of_end = height_of(end);
  MG_ASSERT(of_start.sign() * of_end.sign() < 0);
  return ExactPoint(of_start.sign() > 0 ? mixed(start, ExactReal() - of_end, end, of_start)
                                        : mixed(start, of_end, end, ExactReal() - of_start));
}

int orient2d(int axis, const ExactPoint& a, const ExactPoint& b, const ExactPoint& c) {
  const Vec2 p = project_along_axis(axis, a.rounded());
  const Vec2 q = project_along_axis(axis, b.rounded());
  const Vec2 r = project_along_axis(axis, c.rounded());
  if (a.is_double() && b.is_double() && c.is_double()) return orient2d(p, q, r);
  const Vec2 u = q - p;
  const Vec2 v = r - p;
  // Twice what rounding may have done to a difference of coordinates.
  const double x_error = 0x1p-51 * greater(fabs(p.x), greater(fabs(q.x), fabs(r.x)));
  const double y_error = 0x1p-51 * greater(fabs(p.y), greater(fabs(q.y), fabs(r.y)));
  const double error = x_error * (fabs(u.y) + fabs(v.y) + y_error) +
                       y_error * (fabs(u.x) + fabs(v.x) + x_error) +
                       0x1p-50 * (fabs(u.x * v.y) + fabs(u.y * v.x)) + kUnderflowMargin;
  const double area = orient2d_inexact(p, q, r);
  return fabs(area) > error ? sign_of(area) : orient2d_of_rationals(axis, {&a, &b, &c});
}

ExactPoint centroid_of(const ExactPoint& a, const ExactPoint& b, const ExactPoint& c) {
  std::array<Homogeneous, 3> rooms;
  const Homogeneous& first = a.homogeneous(rooms[0]);
  const Homogeneous& second = b.homogeneous(rooms[1]);
  const Homogeneous& third = c.homogeneous(rooms[2]);
  return ExactPoint(mixed(mixed(first, second.w, second, first.w), third.w, third, first.w * second.w));
}

uint32_t& PointSet::slot_for(const ExactPoint& point) {
  const size_t mask = slots_.size() - 1;
  size_t slot = hash_position(point.rounded()) & mask;
  while (slots_[slot] != kNone && points_[slots_[slot]] != point) slot = (slot + 1) & mask;
  return slots_[slot];
}

uint32_t PointSet::add(const ExactPoint& point) {
  if (2 * points_.size() >= slots_.size()) {
    slots_.assign(greater<size_t>(32, 2 * slots_.size()), kNone);
    for (uint32_t number = 0; number < points_.size(); ++number) slot_for(points_[number]) = number;
  }
  uint32_t& slot = slot_for(point);
  if (slot == kNone) {
    slot = static_cast<uint32_t>(points_.size());
    points_.push_back(point);
  }
  return slot;
}

}  // namespace meshgauge
