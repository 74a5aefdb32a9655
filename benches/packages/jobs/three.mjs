// Builds geometry, moves a scene and casts rays at it.
import { Group, Mesh, Raycaster, SphereGeometry, Vector3 } from "three";

measure(() => {
  const scene = new Group();
  const geometry = new SphereGeometry(1, 24, 16);
  for (let i = 0; i < 200; i++) scene.add(new Mesh(geometry).translateX((i % 20) * 2).translateY(i / 10));
  const hits = [];
  for (let frame = 0; frame < 100; frame++) {
    for (const mesh of scene.children) mesh.rotation.y += 0.01;
    scene.updateMatrixWorld();
    hits.push(
      new Raycaster(new Vector3(frame / 3, frame / 6, 10), new Vector3(0, 0, -1)).intersectObject(scene).length,
    );
  }
  return hits;
});
