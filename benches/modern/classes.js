// A particle simulation in classes with private fields, accessors, inheritance and short-lived value objects.
class Vector {
  #x;
  #y;
  static ZERO = new Vector(0, 0);

  constructor(x, y) {
    this.#x = x;
    this.#y = y;
  }
  get length() {
    return Math.sqrt(this.#x ** 2 + this.#y ** 2);
  }
  plus(other) {
    return new Vector(this.#x + other.#x, this.#y + other.#y);
  }
  times(factor) {
    return new Vector(this.#x * factor, this.#y * factor);
  }
}

class Particle {
  #position;
  #velocity = Vector.ZERO;

  constructor({ x = 0, y = 0 }) {
    this.#position = new Vector(x, y);
  }
  get position() {
    return this.#position;
  }
  force() {
    return this.#position.times(-1);
  }
  step(time) {
    this.#velocity = this.#velocity.plus(this.force(this.#velocity).times(time));
    this.#position = this.#position.plus(this.#velocity.times(time));
  }
}

class Damped extends Particle {
  drag = 0.001;
  force(velocity) {
    return super.force(velocity).plus(velocity.times(-this.drag));
  }
}

class Falling extends Damped {
  static #gravity = new Vector(0, -9.81);
  force(velocity) {
    return super.force(velocity).plus(Falling.#gravity);
  }
}

const kinds = [Particle, Damped, Falling];
const particles = Array.from({ length: 600 }, (_, i) => new kinds[i % kinds.length]({ x: i % 17, y: i % 29 }));
for (let frame = 0; frame < 6000; frame++) {
  for (const particle of particles) particle.step(0.01);
}
console.log(particles.reduce((sum, { position }) => sum + position.length, 0).toFixed(3));
