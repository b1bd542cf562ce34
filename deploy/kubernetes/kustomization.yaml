apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: recordhunt
resources:
  - namespace.yaml
  - coordinator.yaml
  - secret.yaml
  - workers.yaml
labels:
  - pairs:
      app.kubernetes.io/name: recordhunt
    includeSelectors: true
images:
  # Where you have pushed the image of deploy/Dockerfile.
  - name: recordhunt
    newName: registry.example.com/recordhunt
    newTag: 0.2.0
